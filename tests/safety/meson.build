family_suites += [
  'safety/test_fixtures',
  'safety/test_kills',
  'safety/test_mishaps',
]

mishaps = shared_library(
  'mishaps',
  'mishaps.c',
  include_directories: root,
  dependencies: [dependency('dl', required: false), dependency('vulkan').partial_dependency(compile_args: true, includes: true)],
  override_options: ['b_sanitize=none'], # it is preloaded into programs that have no sanitizer
  build_by_default: false,
)
libraries += {'kills': mishaps, 'mishaps': mishaps, 'rescue': mishaps}

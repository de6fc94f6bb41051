# Debian 12's pkg-config files for glslang name libraries that it does not ship. Later releases have
# folded some of these into the others, so each is taken only if it is there.
glslang_libraries = []
foreach name : [
  'glslang',
  'glslang-default-resource-limits',
  'SPIRV',
  'MachineIndependent',
  'GenericCodeGen',
  'OSDependent',
  'OGLCompiler',
  'SPIRV-Tools-opt',
  'SPIRV-Tools',
]
  glslang_libraries += meson.get_compiler('cpp').find_library(name, required: false)
endforeach

if cc.has_header('glslang/Public/resource_limits_c.h', required: get_option('glslang'))
  modules += shared_module(
    'tarn-glslang',
    files('glslang.c'),
    include_directories: root,
    dependencies: [glslang_libraries, gmodule, dependency('threads')],
    c_args: strict_flags,
    link_language: 'cpp',
    link_args: ['-Wl,--exclude-libs,ALL', '-Wl,--no-undefined'],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: module_folder,
  )
endif

kernel_names = []
foreach family : ['core', 'view'] + families
  if import('fs').is_file(family / 'meson.build')
    subdir(family)
  endif
endforeach

glslang = find_program('glslangValidator', 'glslang')

# Kernels include "params/KEY.glsl", which is made from the node type's descriptor.
parameter_blocks = custom_target(
  'parameter-blocks',
  output: 'params.stamp',
  command: [glsl_tool, meson.current_build_dir(), '@OUTPUT@'],
)

compiled_kernels = []
kernel_entries = ''
foreach name : kernel_names
  spirv = name.underscorify() + '.spv'
  compiled_kernels += custom_target(
    spirv,
    input: name + '.comp',
    output: spirv,
    depfile: spirv + '.d',
    depends: parameter_blocks,
    command: [
      glslang,
      '--quiet',
      '--target-env', 'vulkan1.2',
      '-Os',
      '-I' + meson.current_source_dir(),
      '-I' + meson.current_build_dir(),
      '--depfile', '@DEPFILE@',
      '-o', '@OUTPUT@',
      '@INPUT@',
    ],
  )
  kernel_entries += '<file alias="@0@.spv">@1@</file>'.format(name, spirv)
endforeach

kernel_resources = gnome.compile_resources(
  'kernels',
  configure_file(
    input: 'kernels.gresource.xml.in',
    output: 'kernels.gresource.xml',
    configuration: {'FILES': kernel_entries},
  ),
  source_dir: meson.current_build_dir(),
  dependencies: compiled_kernels,
  c_name: 'tarn_kernels',
)

# All that a program needs in order to evaluate a project.
engine = declare_dependency(
  link_whole: static_library('tarn-kernels', kernel_resources, dependencies: gio),
  dependencies: nodes,
)

viewport_shaders = gnome.compile_resources(
  'viewport-shaders',
  'viewport/viewport.gresource.xml',
  source_dir: 'viewport',
  c_name: 'tarn_viewport',
)

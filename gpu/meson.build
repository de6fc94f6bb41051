gpu_library = static_library(
  'tarn-gpu',
  files('device.c', 'kernel.c', 'memory.c', 'storage.c', 'submit.c', 'transfer.c'),
  include_directories: root,
  dependencies: [gio, dependency('vulkan', version: '>= 1.2')],
  c_args: strict_flags,
)
gpu = declare_dependency(link_with: gpu_library, include_directories: root, dependencies: gio)

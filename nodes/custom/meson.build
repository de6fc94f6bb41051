node_types += {'custom': ['kernel']}
node_sources += files('declarations.c', 'source.c')

# Users' kernels are compiled at run time, with the GLSL that the built-in ones share.
node_sources += gnome.compile_resources(
  'shared_glsl',
  'glsl.gresource.xml',
  source_dir: meson.project_source_root() / 'shaders',
  c_name: 'tarn_shared_glsl',
)

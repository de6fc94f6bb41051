assimp = dependency('assimp', required: get_option('assimp'), include_type: 'system')
pixbuf = dependency('gdk-pixbuf-2.0', required: get_option('assimp'), include_type: 'system')
if assimp.found() and pixbuf.found()
  modules += shared_module(
    'tarn-assimp',
    files('assimp.c', 'picture.c', 'scene.c'),
    include_directories: root,
    dependencies: [assimp, pixbuf, gio, gmodule, maths],
    c_args: strict_flags,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: module_folder,
  )
endif

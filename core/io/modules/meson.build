gdal = dependency('gdal', required: get_option('gdal'), include_type: 'system')
if gdal.found()
  modules += shared_module(
    'tarn-gdal',
    files('gdal.c', 'gdal_crs.c', 'gdal_offline.c', 'gdal_read.c', 'gdal_vectors.c'),
    files('../write/modules/gdal_output.c', '../write/modules/gdal_write.c'),
    include_directories: root,
    dependencies: [gdal, gmodule, maths],
    c_args: strict_flags,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: module_folder,
  )
endif

openexr = dependency('OpenEXR', required: get_option('exr'), include_type: 'system')
if openexr.found()
  modules += shared_module(
    'tarn-exr',
    files('exr.cpp'),
    files('../write/modules/exr_write.cpp'),
    include_directories: root,
    dependencies: [openexr, gmodule],
    install: true,
    install_dir: module_folder,
  )
endif

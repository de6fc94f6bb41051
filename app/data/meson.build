share = get_option('datadir')
install_data(app_id + '.svg', install_dir: share / 'icons/hicolor/scalable/apps')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: share / 'mime/packages')

foreach file : [['.desktop', 'desktop', 'applications'], ['.metainfo.xml', 'xml', 'metainfo']]
  i18n.merge_file(
    input: app_id + file[0] + '.in',
    output: app_id + file[0],
    type: file[1],
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: share / file[2],
  )
endforeach

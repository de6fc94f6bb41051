share = get_option('datadir')

installed_data = []
foreach form, place : {
  'man': [get_option('mandir') / 'man1', 'tarn-cli.1'],
  'bash': [share / 'bash-completion/completions', 'tarn-cli'],
  'zsh': [share / 'zsh' / (get_option('prefix') == '/usr' ? 'vendor-completions' : 'site-functions'), '_tarn-cli'],
  'fish': [share / 'fish/vendor_completions.d', 'tarn-cli.fish'],
}
  installed_data += custom_target(
    'describe-' + form,
    output: place[1],
    command: [cli, 'describe', form],
    capture: true,
    install: true,
    install_dir: place[0],
  )
endforeach

# The manual keeps the source tree's shape, so that its links hold. The link lets the window find
# it from the build folder too.
top = meson.project_source_root()
install_subdir(top / 'docs', install_dir: share / 'tarn')
install_subdir(top / 'app/pictures', exclude_directories: 'scenes', install_dir: share / 'tarn/app')
install_data(top / 'README.md', top / 'LICENSE', install_dir: share / 'tarn')
run_command('ln', '-sfn', top / 'docs', meson.project_build_root() / 'docs', check: true)

if not adwaita.found()
  subdir_done()
endif

install_man(configure_file(input: 'tarn.1.in', output: 'tarn.1', configuration: {'VERSION': meson.project_version()}))
install_data(app_id + '.svg', install_dir: share / 'icons/hicolor/scalable/apps')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: share / 'mime/packages')

foreach file : [['.desktop', 'desktop', 'applications'], ['.metainfo.xml', 'xml', 'metainfo']]
  installed_data += i18n.merge_file(
    input: app_id + file[0] + '.in',
    output: app_id + file[0],
    type: file[1],
    po_dir: top / 'po',
    install: true,
    install_dir: share / file[2],
  )
endforeach

gnome.post_install(update_mime_database: true, gtk_update_icon_cache: true)

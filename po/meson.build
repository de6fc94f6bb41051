translations = i18n.gettext(
  'tarn',
  preset: 'glib',
  args: ['--keyword=g_dngettext:2,3', '--add-location=file'],
)[0]

project(
  'tarn',
  ['c', 'cpp'],
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')
app_id = 'app.tarn.Tarn'
root = include_directories('.')

# The programs find their files from their own folder, so that an installed tree can be moved.
foreach name, usual : {'bindir': 'bin', 'datadir': 'share', 'localedir': 'share/locale'}
  assert(get_option(name) == usual, '@0@ must be @1@. Choose another prefix instead.'.format(name, usual))
endforeach
assert(not get_option('libdir').startswith('/'), 'libdir must lie inside the prefix.')

# Debian 12 is the floor. The version guards keep newer systems from using more, or warning.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGETTEXT_PACKAGE="tarn"',
  '-DTARN_VERSION="@0@"'.format(meson.project_version()),
  '-DTARN_APP_ID="@0@"'.format(app_id),
  '-DTARN_LIBDIR="@0@"'.format(get_option('libdir')),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  # Callbacks ignore parameters, and zero is the default of every descriptor field.
  '-Wno-unused-parameter',
  '-Wno-missing-field-initializers',
  # Serial references must round as the kernels do.
  '-ffp-contract=off',
  language: ['c', 'cpp'],
)

strict_flags = cc.get_supported_arguments(
  '-Wconversion',
  '-Wshadow',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  '-Wmissing-prototypes',
  '-Wstrict-prototypes',
  '-Wold-style-definition',
  '-Wundef',
  '-Wvla',
  '-Wpointer-arith',
  '-Wlogical-op',
  '-Wduplicated-cond',
)

gio = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
gmodule = dependency('gmodule-no-export-2.0', include_type: 'system')
maths = cc.find_library('m')

subdir('gpu')
subdir('core')
subdir('nodes')
subdir('shaders')
subdir('projects')
subdir('app')
subdir('po')
subdir('tests')

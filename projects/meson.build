sample_names = [
  'alpine-valley',
  'arctic-coast',
  'blockout',
  'desert-canyon',
  'dune-sea',
  'golf-course',
  'market-towns',
  'mountain-pass',
  'river-valley',
  'rolling-farmland',
  'showcase',
  'volcanic-island',
]

# The copies let the programs find these from the build folder too.
project_folder = get_option('datadir') / 'tarn/projects'
project_copies = []
foreach name : sample_names
  file = name + '.tarn.json'
  project_copies += import('fs').copyfile(file, install: true, install_dir: project_folder)
endforeach

project_copies += import('fs').copyfile('golf-course.geojson', install: true, install_dir: project_folder)

subdir('biomes')

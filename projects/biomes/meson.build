foreach name : ['red-desert', 'temperate-forest', 'tundra']
  file = name + '.tarn.json'
  project_copies += import('fs').copyfile(file, install: true, install_dir: project_folder / 'biomes')
endforeach

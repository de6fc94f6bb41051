foreach name : ['red-desert', 'temperate-forest', 'tundra']
  file = name + '.tarn.json'
  import('fs').copyfile(file, install: true, install_dir: project_folder / 'biomes')
endforeach

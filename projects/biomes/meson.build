foreach name : ['red-desert', 'temperate-forest', 'tundra']
  file = name + '.tarn.json'
  configure_file(input: file, output: file, copy: true, install_dir: project_folder / 'biomes')
endforeach

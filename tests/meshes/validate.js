// Prints each error and warning that Khronos's validator finds in the given glTF files.
const fs = require('fs');
const path = require('path');
const validator = require('gltf-validator');

async function check(file) {
  const beside = (uri) => fs.promises.readFile(path.join(path.dirname(file), decodeURIComponent(uri)));
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    externalResourceFunction: async (uri) => new Uint8Array(await beside(uri)),
  });
  for (const { severity, code, pointer, message } of report.issues.messages) {
    if (severity <= 1) console.log(`${file}: ${code} at ${pointer}: ${message}`);
  }
}

Promise.all(process.argv.slice(2).map(check)).then(() => console.log('checked'));

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tarn">
    <comment>Tarn project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="Tarn"/>
      </match>
    </magic>
    <glob pattern="*.tarn"/>
  </mime-type>
  <mime-type type="application/x-tarn+json">
    <comment>Tarn project as JSON</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.tarn.json" weight="60"/>
  </mime-type>
</mime-info>

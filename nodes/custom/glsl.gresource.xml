<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tarn/glsl">
    <file>common/kernel.glsl</file>
    <file>common/noise.glsl</file>
    <file>common/place.glsl</file>
    <file>common/range.glsl</file>
    <file>common/stops.glsl</file>
    <file>custom/prelude.glsl</file>
  </gresource>
</gresources>

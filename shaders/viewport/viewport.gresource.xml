<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tarn/viewport">
    <file>common.glsl</file>
    <file>instance.frag</file>
    <file>instance.vert</file>
    <file>lighting.glsl</file>
    <file>cull.comp</file>
    <file>materials.glsl</file>
    <file>placed.glsl</file>
    <file>plant.frag</file>
    <file>plant.vert</file>
    <file>screen.vert</file>
    <file>sky.frag</file>
    <file>slopes.frag</file>
    <file>terrain.frag</file>
    <file>terrain.vert</file>
  </gresource>
</gresources>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>wavesmith</groupId>
    <artifactId>wavesmith</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>wavesmith-generator</artifactId>
  <description>Turns instruction tables and rewrite rules into Java sources during the build.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>
</project>

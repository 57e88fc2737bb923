<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>wavesmith</groupId>
    <artifactId>wavesmith</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>wavesmith-testing</artifactId>
  <description>What the tests of several modules share.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
  </dependencies>
</project>

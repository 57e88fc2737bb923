<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>wavesmith</groupId>
    <artifactId>wavesmith</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>wavesmith-emulator</artifactId>
  <description>Runs code objects and checks them.</description>

  <properties>
    <!-- These tests run LLVM's code, which has errata. -->
    <strict.errata>false</strict.errata>
  </properties>

  <dependencies>
    <dependency>
      <groupId>wavesmith</groupId>
      <artifactId>wavesmith-isa</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>wavesmith</groupId>
      <artifactId>wavesmith-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

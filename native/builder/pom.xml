<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>wavesmith</groupId>
  <artifactId>image-builder</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <description>Names the jars of GraalVM's image builder. SHA256SUMS pins them.</description>

  <dependencies>
    <dependency>
      <groupId>org.graalvm.nativeimage</groupId>
      <artifactId>svm</artifactId>
      <version>25.0.4</version>
    </dependency>
  </dependencies>
</project>

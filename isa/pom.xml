<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>wavesmith</groupId>
    <artifactId>wavesmith</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>wavesmith-isa</artifactId>
  <description>The instruction sets and the code object format of AMD GPUs.</description>

  <dependencies>
    <dependency>
      <groupId>wavesmith</groupId>
      <artifactId>wavesmith-generator</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>wavesmith</groupId>
      <artifactId>wavesmith-testing</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<!-- A project of its own that depends on Wavesmith's libraries. 'mvn compile exec:java' runs ../Saxpy.java. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>example</groupId>
  <artifactId>saxpy</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <wavesmith.version>1.0.0</wavesmith.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>wavesmith</groupId>
      <artifactId>wavesmith-compiler</artifactId>
      <version>${wavesmith.version}</version>
    </dependency>
    <dependency>
      <groupId>wavesmith</groupId>
      <artifactId>wavesmith-emulator</artifactId>
      <version>${wavesmith.version}</version>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>..</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <configuration>
          <mainClass>Saxpy</mainClass>
          <arguments>
            <argument>${project.basedir}/../saxpy.ll</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

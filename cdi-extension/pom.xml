<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tidings</groupId>
    <artifactId>tidings-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tidings-cdi</artifactId>
  <name>Tidings CDI extension</name>
  <description>Handler discovery, configuration, lifecycle, managed threads, JTA, health and telemetry.</description>

  <dependencies>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-memory</artifactId>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tidings</groupId>
    <artifactId>tidings-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tidings-kafka</artifactId>
  <name>Tidings Kafka transport</name>
  <description>Queues and subscriptions on Apache Kafka.</description>

  <dependencies>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-conformance</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-test-services</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

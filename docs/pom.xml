<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tidings</groupId>
    <artifactId>tidings-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tidings-docs</artifactId>
  <name>Tidings manual</name>
  <description>Compiles the manual's Java examples, and checks the pages against them.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- Examples show signatures and results that nothing goes on to use. -->
    <errorprone>-Xplugin:ErrorProne -XepDisableAllWarnings</errorprone>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-cdi</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-conformance</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-sql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-rabbitmq</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-servicebus</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.platform</groupId>
      <artifactId>jakarta.jakartaee-api</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

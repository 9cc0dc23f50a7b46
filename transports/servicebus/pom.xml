<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tidings</groupId>
    <artifactId>tidings-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>tidings-servicebus</artifactId>
  <name>Tidings Azure Service Bus transport</name>
  <description>Queues and subscriptions on Azure Service Bus.</description>

  <properties>
    <!-- The JDK softly keeps the types of the record whose methods it linked last, which would pass for a leak. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:SoftRefLRUPolicyMSPerMB=0</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tidings</groupId>
      <artifactId>tidings-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-messaging-servicebus</artifactId>
      <version>7.17.20</version>
      <exclusions>
        <!-- Netty serves only the management API, clashes with a server's own, and keeps threads after undeploy. -->
        <exclusion>
          <groupId>com.azure</groupId>
          <artifactId>azure-core-http-netty</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Jackson 2 and 3 share this jar, and the SDK's version is too old for Jackson 3. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
      <version>2.23</version>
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

  <build>
    <plugins>
      <!-- The stand-in, for the tests of other modules. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <includes>
                <include>io/tidings/servicebus/standin/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

package com.example.orders;

import jakarta.annotation.sql.DataSourceDefinition;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Orders and messages share one database. WRITE_DELAY=0 makes H2 write each commit at once. */
@ApplicationPath("api")
@DataSourceDefinition(
        name = "java:app/jdbc/orders",
        className = "org.h2.jdbcx.JdbcDataSource",
        url = "jdbc:h2:file:./data/orders;WRITE_DELAY=0")
public class OrdersApplication extends Application {}

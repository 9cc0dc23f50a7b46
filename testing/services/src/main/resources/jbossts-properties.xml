<?xml version="1.0" encoding="UTF-8"?>
<!-- Narayana with no listening socket, and its files under target/. -->
<properties>
  <entry key="CoordinatorEnvironmentBean.transactionStatusManagerEnable">false</entry>
  <entry key="CoreEnvironmentBean.nodeIdentifier">1</entry>
  <entry key="CoreEnvironmentBean.processImplementationClassName">com.arjuna.ats.internal.arjuna.utils.UuidProcessId</entry>
  <entry key="ObjectStoreEnvironmentBean.objectStoreDir">target/narayana</entry>
</properties>

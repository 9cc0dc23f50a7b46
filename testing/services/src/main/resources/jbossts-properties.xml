<?xml version="1.0" encoding="UTF-8"?>
<!-- Narayana with no listening socket, and its files under target/.
     Narayana's jar has a file of this name too, so it must come after this module on the class path. -->
<properties>
  <entry key="CoordinatorEnvironmentBean.transactionStatusManagerEnable">false</entry>
  <entry key="CoreEnvironmentBean.nodeIdentifier">1</entry>
  <entry key="CoreEnvironmentBean.processImplementationClassName">com.arjuna.ats.internal.arjuna.utils.UuidProcessId</entry>
  <entry key="ObjectStoreEnvironmentBean.objectStoreDir">target/narayana</entry>
</properties>

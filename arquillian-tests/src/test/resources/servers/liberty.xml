<server>
  <featureManager>
    <feature>webProfile-10.0</feature>
    <feature>concurrent-3.0</feature>
    <feature>mpConfig-3.1</feature>
    <feature>mpHealth-4.0</feature>
    <feature>mpReactiveMessaging-3.0</feature>
  </featureManager>
  <httpEndpoint id="defaultHttpEndpoint" host="127.0.0.1" httpPort="@port@" httpsPort="-1"/>
  <applicationMonitor dropins="dropins" pollingRate="200ms"/>
  <applicationManager autoExpand="true" startTimeout="3m"/>
  <webContainer deferServletLoad="false"/>
  <logging consoleLogLevel="INFO"/>
  <library id="postgresql">
    <file name="@driver@"/>
  </library>
  @dataSources@
</server>

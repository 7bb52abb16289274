<?xml version="1.0"?>
<project xmlns="urn:example">
  <!-- <hidden id="no"/> -->
  <dependencies>
    <dependency>
      <groupId>org.example</groupId>
      <artifactId>tiles</artifactId>
    </dependency>
  </dependencies>
  <import resource="..\common\beans.xml"/>
  <bean id="store" test="a > b"
        class="x.Store">
    <![CDATA[ </bean> ]]>
    <br>
    <property name="size" value="1"/>
  </bean>
</project>

<?xml version="1.0"?>
<PhoronixTestSuite>
  <System>
    <Identifier>old kernel</Identifier>
    <Hardware>Processor: Example CPU 3000 @ 3.00GHz (2 Cores / 4 Threads), Memory: 8GB</Hardware>
    <Software>OS: Ubuntu 16.04, Kernel: 4.4.0 (x86_64)</Software>
    <User>alice</User>
  </System>
  <System><Identifier>new kernel</Identifier></System>
  <Result>
    <Identifier>pts/c-ray-1.2.0</Identifier>
    <Title>C-Ray</Title>
    <Arguments>-o /home/alice/out</Arguments>
    <Description>Target: /home/alice/out</Description>
    <Scale>Seconds</Scale>
    <Proportion>LIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry><Identifier>old kernel</Identifier><Value>20.125</Value></Entry>
      <Entry><Identifier>new kernel</Identifier><Value>40.25</Value></Entry>
    </Data>
  </Result>
  <Result>
    <Title>CPU Temperature</Title>
    <Proportion>LIB</Proportion>
    <DisplayFormat>LINE_GRAPH</DisplayFormat>
    <Data><Entry><Identifier>old kernel</Identifier><Value>41,52,60</Value></Entry></Data>
  </Result>
</PhoronixTestSuite>

<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" spacing="2" margin="1" tilecount="8" columns="4">
 <image source="tiles.png" width="72" height="36"/>
 <tile id="1" type="Wall">
  <objectgroup>
   <object id="1" x="0" y="0" width="16" height="16"/>
  </objectgroup>
 </tile>
 <tile id="2" type="Slope">
  <objectgroup>
   <object id="1" x="0" y="16">
    <polygon points="0,0 16,-16 16,0"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="200"/>
   <frame tileid="5" duration="400"/>
  </animation>
 </tile>
 <tile id="6" type="Coin">
  <properties>
   <property name="shiny" type="bool" value="true"/>
   <property name="worth" type="int" value="1"/>
  </properties>
 </tile>
</tileset>

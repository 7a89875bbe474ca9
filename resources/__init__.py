"""Files that ship with mlviz: notes, fonts, icon and style."""

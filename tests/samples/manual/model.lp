Maximize
 profit: 5 chairs + 8 tables + 0.5 scrap
Subject To
 hours: chairs + tables <= 6
 wood: 5 chairs + 9 tables + scrap <= 45
General
 chairs tables
End

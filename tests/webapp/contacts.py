"""Two small tables. Ann and Bo are in both."""

CRM = """\
id,name,email,phone,city
001,Ann Whitlock,ann.whitlock@example.com,+44 113 496 0101,Leeds
002,Bo Chandrasekar,bo.c@example.org,+44 1904 496 022,York
003,Cyril Diaz,cdiaz@example.net,+44 1225 496 333,NA
=1+1,Dinah Ezekwesili,dinah@example.com,+44 1353 496 747,Ely
"""
SHOP = """\
id,name,email,phone,city
001,Bo Chandrasekar,bo.c@example.org,+44 1904 496 022,York
002,Ann Whitlock,ann.whitlock@example.com,+44 113 496 0101,Leeds
003,Farid Gustafsson,fg@example.org,+44 1482 496 958,Hull
"""

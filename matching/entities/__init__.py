"""From scored pairs and decisions to entities, and to the questions worth asking next."""

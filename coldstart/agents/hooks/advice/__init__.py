"""What the hooks say, one module for each kind of advice. May import ``observe``."""

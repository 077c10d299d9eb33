select min(loaded_on) from store.loads

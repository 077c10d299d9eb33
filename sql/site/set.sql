update store.site set {{ name | identifier }} = $value

-- Whether the site has ever had a model. From then on, its settings are a contract.
select exists (from models)

-- Creates a target's table together with its marker. SQLite has no comments on tables, but keeps
-- the text of this statement.
{% from "remote/macros.sql" import table_name with context %}
create table {{ table_name(table) }} (
    /* {{ marker }} */
    outcome {{ "varchar(255)" if dialect == "mysql" else "text" }} not null,
    record_id {{ "varchar(500)" if dialect == "mysql" else "text" }} not null,
    person_id {{ "varchar(500)" if dialect == "mysql" else "text" }},
    checkup_date date,
    risk double precision not null,
    tier varchar(6) not null,
    model_id integer not null,
    scored_on date not null,
    reasons text
    {{ ", primary key (record_id, outcome)" if dialect != "postgresql" }}
)
{% if dialect == "mysql" %}
engine = InnoDB character set utf8mb4 collate utf8mb4_bin comment {{ marker | literal }}
{% endif %};
{% if dialect == "postgresql" %}
comment on table {{ table_name(table) }} is {{ marker | literal }};
{% endif %}

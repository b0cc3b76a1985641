-- Trino's side, in the layout that Baleia's catalog store plugin reads.
-- A database that Baleia has set up has these two tables already.
CREATE TABLE IF NOT EXISTS trino_clusters (
    id   uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    name text NOT NULL UNIQUE
);
INSERT INTO trino_clusters (name)
SELECT 'default' WHERE NOT EXISTS (SELECT FROM trino_clusters WHERE name = 'default');

CREATE TABLE IF NOT EXISTS trino_catalog_registry (
    cluster_id      uuid NOT NULL REFERENCES trino_clusters,
    catalog_name    text NOT NULL
        CONSTRAINT catalog_name_is_valid CHECK (catalog_name ~ '^[a-z][a-z0-9_]{0,62}$')
        CONSTRAINT catalog_name_is_not_reserved
            CHECK (catalog_name NOT IN ('system', 'jmx', 'tpch', 'tpcds', 'memory', 'env', 'file')),
    connector_name  text NOT NULL CHECK (connector_name ~ '^[a-z][a-z0-9_]{0,62}$'),
    properties      jsonb NOT NULL,
    catalog_version text,
    enabled         boolean NOT NULL DEFAULT true,
    sync_status     text NOT NULL DEFAULT 'pending' CHECK (sync_status IN ('pending', 'synced', 'error')),
    sync_error      text,
    updated_by      text NOT NULL DEFAULT 'baleia' CHECK (updated_by IN ('baleia', 'trino')),
    updated_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (cluster_id, catalog_name)
);

-- sqlpath's side.
CREATE TABLE sqlpath_migrations (
    version    integer PRIMARY KEY,
    applied_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sqlpath_notes (
    cluster_id   uuid NOT NULL,
    catalog_name text NOT NULL,
    notes        jsonb NOT NULL,
    PRIMARY KEY (cluster_id, catalog_name),
    FOREIGN KEY (cluster_id, catalog_name) REFERENCES trino_catalog_registry ON DELETE CASCADE
);

CREATE TABLE sqlpath_ledgers (
    cluster_id uuid PRIMARY KEY REFERENCES trino_clusters ON DELETE CASCADE,
    ledger     jsonb NOT NULL
);

-- The engine's role. Roles belong to the server, so another database may have
-- made it, or be making it now; and the registry works without it.
DO $$
BEGIN
    BEGIN
        CREATE ROLE baleia_trino NOLOGIN;
    EXCEPTION WHEN duplicate_object OR unique_violation OR insufficient_privilege THEN
        NULL;
    END;
    IF EXISTS (SELECT FROM pg_roles WHERE rolname = 'baleia_trino') THEN
        EXECUTE format('GRANT USAGE ON SCHEMA %I TO baleia_trino', current_schema());
        GRANT SELECT ON trino_clusters TO baleia_trino;
        GRANT SELECT, INSERT, UPDATE ON trino_catalog_registry TO baleia_trino;
    END IF;
END
$$;

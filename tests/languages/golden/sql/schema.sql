-- CREATE TABLE hidden (a int);
CREATE TABLE IF NOT EXISTS public."tiles" (
    id uuid PRIMARY KEY,
    price numeric(10, 2) DEFAULT 0,
    note text DEFAULT 'a; it''s (',
    owner_id int
        REFERENCES users(id),
    CONSTRAINT positive CHECK (price > 0),
    KEY by_owner (owner_id)
);
CREATE UNIQUE INDEX tiles_by_note ON tiles(note);

create or replace function refresh_tile(wanted uuid) returns void as $body$
begin
    create table scratch (a int);
    perform log_change(wanted);
end;
$body$ language plpgsql;

CREATE TRIGGER on_tile AFTER UPDATE ON tiles
    FOR EACH ROW EXECUTE FUNCTION refresh_tile();

DELIMITER $$
CREATE DEFINER=`root`@`%` PROCEDURE `tidy`()
BEGIN
    IF 1 THEN
        CALL refresh_tile(CASE WHEN 1 THEN 2 END);
    END IF;
END$$
DELIMITER ;

CREATE VIEW [dbo].[cheap] AS
SELECT count(*) FROM tiles JOIN prices ON 1 = 1
GO

BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE books (
	id VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	authors JSON NOT NULL, 
	work VARCHAR NOT NULL, 
	format VARCHAR NOT NULL, 
	pages INTEGER NOT NULL, 
	source BLOB NOT NULL, 
	file VARCHAR NOT NULL, 
	revision INTEGER NOT NULL, 
	is_ocr BOOLEAN NOT NULL, 
	is_manual BOOLEAN NOT NULL, 
	stamp VARCHAR, 
	added_at DATETIME NOT NULL, 
	removed_at DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (file), 
	UNIQUE (revision)
);
INSERT INTO "books" VALUES('tidal-mills','Tidal Mills','["Ada Marsh"]','tidalmill','pdf',4,X'2F7372762F6D696C6C732E706466','b748efb5c154c54c9503b65276a0b200cdee546c8b18015a948102f80757c5c2.pdf',55199418279762216,0,0,NULL,'2027-01-02 08:56:27.668255',NULL);
INSERT INTO "books" VALUES('skeps','Skeps','["Ada Marsh"]','skep','pdf',3,X'2F7372762F622E706466','cf7376e65b965b8402b414d96a160d0aa72a39de11fdaa0b11b116858d79de99.pdf',53677659447737339,0,0,NULL,'2027-01-02 08:56:28.053032',NULL);
CREATE TABLE catalogues (
	id VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	location VARCHAR NOT NULL, 
	user VARCHAR, 
	password VARCHAR, 
	validators JSON NOT NULL, 
	search_template VARCHAR, 
	is_whole BOOLEAN NOT NULL, 
	error VARCHAR, 
	refreshed_at DATETIME, 
	revision INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (location)
);
INSERT INTO "catalogues" VALUES('corner-shop','Corner Shop','file','/srv/shop.xml',NULL,NULL,'[]',NULL,1,NULL,'2027-01-02 08:56:27.409664',1059923079356301);
CREATE TABLE demands (
	gap_id INTEGER NOT NULL, 
	project VARCHAR NOT NULL, 
	reports INTEGER NOT NULL, 
	PRIMARY KEY (gap_id, project), 
	FOREIGN KEY(gap_id) REFERENCES gaps (id) ON DELETE CASCADE
);
INSERT INTO "demands" VALUES(1,'/srv/shop',1);
CREATE TABLE drafts (
	id INTEGER NOT NULL, 
	site VARCHAR NOT NULL, 
	site_title VARCHAR NOT NULL, 
	path VARCHAR NOT NULL, 
	file VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	authors JSON NOT NULL, 
	summary VARCHAR NOT NULL, 
	is_approved BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "drafts" VALUES(1,'/srv/site','Crafts','/srv/library/originals/b748efb5c154c54c9503b65276a0b200cdee546c8b18015a948102f80757c5c2.pdf','books/tidal-mills-49fe65d0.pdf','Tidal Mills','["Ada Marsh"]','Sluice Gates; Dressing Stones; Gearing',0);
INSERT INTO "drafts" VALUES(2,'/srv/site','Crafts','/srv/library/originals/cf7376e65b965b8402b414d96a160d0aa72a39de11fdaa0b11b116858d79de99.pdf','books/skeps-8e4739d8.pdf','Skeps','["Ada Marsh"]','Swarms; Winter',0);
CREATE TABLE events (
	project VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	times INTEGER NOT NULL, 
	PRIMARY KEY (project, kind)
);
INSERT INTO "events" VALUES('','starter',1);
INSERT INTO "events" VALUES('/srv/shop','scouts',1);
INSERT INTO "events" VALUES('/srv/shop','offers',3);
INSERT INTO "events" VALUES('/srv/shop','hits',1);
CREATE TABLE gaps (
	id INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	topic VARCHAR NOT NULL, 
	title VARCHAR, 
	state VARCHAR(16) NOT NULL, 
	known JSON NOT NULL, 
	covering_books JSON NOT NULL, 
	covering_listings JSON NOT NULL, 
	reported_at DATETIME NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE ("key")
);
INSERT INTO "gaps" VALUES(1,'title:alpine cheese','cheese','Alpine Cheese','open','["alpine-cheese"]','[]','[]','2027-01-02 08:56:27.831708');
CREATE TABLE jobs (
	id INTEGER NOT NULL, 
	source BLOB NOT NULL, 
	stamp VARCHAR, 
	state VARCHAR(16) NOT NULL, 
	runner VARCHAR, 
	step VARCHAR NOT NULL, 
	progress DOUBLE NOT NULL, 
	created_at DATETIME NOT NULL, 
	title VARCHAR, 
	authors JSON NOT NULL, 
	isbn VARCHAR, 
	is_checked BOOLEAN NOT NULL, 
	is_manual BOOLEAN NOT NULL, 
	may_ocr BOOLEAN NOT NULL, 
	shelves JSON NOT NULL, 
	replaces VARCHAR, 
	offer_id INTEGER, 
	fallbacks JSON NOT NULL, 
	file VARCHAR, 
	book_id VARCHAR, 
	found VARCHAR, 
	reason VARCHAR, 
	warnings JSON NOT NULL, 
	is_dismissed BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(offer_id) REFERENCES offers (id)
);
INSERT INTO "jobs" VALUES(1,X'2F7372762F6D696C6C732E706466',NULL,'added','70b5b1af48b05fbd','',0.0,'2027-01-02 08:56:27.504404','Tidal Mills','[]',NULL,1,0,1,'[]',NULL,1,'[]',NULL,'tidal-mills','Tidal Mills, by Ada Marsh',NULL,'[]',0);
INSERT INTO "jobs" VALUES(2,X'2F7372762F6D696C6C732E706466',NULL,'rejected','e20326526e90b1a9','',0.0,'2027-01-02 08:56:27.689857','Alpine Cheese','[]',NULL,1,0,1,'[]',NULL,2,'[]','b748efb5c154c54c9503b65276a0b200cdee546c8b18015a948102f80757c5c2.pdf',NULL,'Tidal Mills, by Ada Marsh','This is another book. The title page says “Tidal Mills”.','[]',0);
INSERT INTO "jobs" VALUES(3,X'2F7372762F622E706466','1798880187846654639:3100','added','c54793d4433ea7ee','',0.0,'2027-01-02 08:56:27.847741',NULL,'[]',NULL,0,0,1,'["Crafts"]',NULL,NULL,'[]',NULL,'skeps','Skeps, by Ada Marsh',NULL,'[]',0);
INSERT INTO "jobs" VALUES(4,X'2F7372762F6D696C6C732E706466','1798880187360171641:3895','duplicate','c54793d4433ea7ee','',0.0,'2027-01-02 08:56:27.847747',NULL,'[]',NULL,0,0,1,'["Crafts"]',NULL,NULL,'[]',NULL,'tidal-mills',NULL,NULL,'[]',0);
CREATE TABLE listings (
	number INTEGER NOT NULL, 
	id VARCHAR NOT NULL, 
	catalogue_id VARCHAR NOT NULL, 
	entry VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	authors JSON NOT NULL, 
	work VARCHAR NOT NULL, 
	isbn VARCHAR, 
	summary VARCHAR NOT NULL, 
	subjects JSON NOT NULL, 
	licence VARCHAR NOT NULL, 
	access VARCHAR(16) NOT NULL, 
	price VARCHAR, 
	files JSON NOT NULL, 
	seller_page VARCHAR, 
	PRIMARY KEY (number), 
	UNIQUE (id), 
	FOREIGN KEY(catalogue_id) REFERENCES catalogues (id) ON DELETE CASCADE
);
INSERT INTO "listings" VALUES(40,'tidal-mills','corner-shop','urn:Tidal Mills','Tidal Mills','[]','tidalmill',NULL,'Sluice gates and millstones.','[]','','free',NULL,'["/srv/mills.pdf"]',NULL);
INSERT INTO "listings" VALUES(41,'keeping-bees','corner-shop','urn:Keeping Bees','Keeping Bees','[]','keepingbee',NULL,'Swarms and hives.','[]','','paid','12.50 EUR','[]','https://shop.example/bees');
INSERT INTO "listings" VALUES(42,'alpine-cheese','corner-shop','urn:Alpine Cheese','Alpine Cheese','[]','alpinecheese',NULL,'Ripening cheese in caves.','[]','','free',NULL,'["/srv/mills.pdf"]',NULL);
CREATE TABLE notebook_rows (
	project VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	topic VARCHAR NOT NULL, 
	outcome VARCHAR(16) NOT NULL, 
	books JSON NOT NULL, 
	written_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	PRIMARY KEY (project, "key")
);
INSERT INTO "notebook_rows" VALUES('/srv/shop','sluice gates','sluice gates','hit','["tidal-mills"]','2027-01-02 08:56:27.671066',NULL);
INSERT INTO "notebook_rows" VALUES('/srv/shop','cheese','cheese','miss','[]','2027-01-02 08:56:27.829999','2027-02-01 08:56:27.830012');
INSERT INTO "notebook_rows" VALUES('/srv/shop','bees','bees','offered','["keeping-bees"]','2027-01-02 08:56:27.843894',NULL);
CREATE TABLE offers (
	id INTEGER NOT NULL, 
	listing_id VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	authors JSON NOT NULL, 
	price VARCHAR, 
	seller_page VARCHAR, 
	project VARCHAR, 
	topic VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	note VARCHAR NOT NULL, 
	book_id VARCHAR, 
	changed_at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "offers" VALUES(1,'tidal-mills','Tidal Mills','[]',NULL,NULL,'/srv/shop','sluice gates','It fits.','fulfilled','','tidal-mills','2027-01-02 08:56:27.670239');
INSERT INTO "offers" VALUES(2,'alpine-cheese','Alpine Cheese','[]',NULL,NULL,'/srv/shop','cheese','It fits.','failed','This is another book. The title page says “Tidal Mills”.',NULL,'2027-01-02 08:56:27.829342');
INSERT INTO "offers" VALUES(3,'keeping-bees','Keeping Bees','[]','12.50 EUR','https://shop.example/bees','/srv/shop','bees','It fits.','pending','',NULL,'2027-01-02 08:56:27.843317');
CREATE TABLE pages (
	book_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	label VARCHAR, 
	role VARCHAR(16) NOT NULL, 
	first_section INTEGER NOT NULL, 
	last_section INTEGER NOT NULL, 
	text VARCHAR NOT NULL, 
	PRIMARY KEY (book_id, number), 
	FOREIGN KEY(book_id) REFERENCES books (id) ON DELETE CASCADE
);
INSERT INTO "pages" VALUES('tidal-mills',1,NULL,'body',0,0,'Tidal Mills

Ada Marsh');
INSERT INTO "pages" VALUES('tidal-mills',2,'1','body',0,1,'Sluice Gates
The miller raises the sluice gate at high tide, and the pond fills
behind the causeway.
The bench is swept before work starts, and every part is counted before the lid goes on.');
INSERT INTO "pages" VALUES('tidal-mills',3,'2','body',1,2,'Dressing Stones
A millstone is dressed with a steel bill. Its furrows carry the meal
out to the rim.
The bench is swept before work starts, and every part is counted before the lid goes on.');
INSERT INTO "pages" VALUES('tidal-mills',4,'3','body',2,3,'Gearing
The pit wheel drives the wallower, whose cogs are cut from apple wood.
The bench is swept before work starts, and every part is counted before the lid goes on.');
INSERT INTO "pages" VALUES('skeps',1,NULL,'body',0,0,'Skeps

Ada Marsh');
INSERT INTO "pages" VALUES('skeps',2,'1','body',0,1,'Swarms
A swarm clusters on a branch while its scouts look for a cavity. Catch
the swarm in a skep.
The bench is swept before work starts, and every part is counted before the lid goes on.');
INSERT INTO "pages" VALUES('skeps',3,'2','body',1,2,'Winter
Feed fondant in winter, and fit a mouse guard over the hive entrance.
The bench is swept before work starts, and every part is counted before the lid goes on.');
CREATE TABLE scoutings (
	id INTEGER NOT NULL, 
	project VARCHAR NOT NULL, 
	topic VARCHAR NOT NULL, 
	unread JSON NOT NULL, 
	read JSON NOT NULL, 
	at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "scoutings" VALUES(1,'/srv/shop','millstones','[]','[]','2027-01-02 08:56:27.481285');
CREATE TABLE sections (
	book_id VARCHAR NOT NULL, 
	number INTEGER NOT NULL, 
	level INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	page INTEGER NOT NULL, 
	"offset" INTEGER NOT NULL, 
	PRIMARY KEY (book_id, number), 
	FOREIGN KEY(book_id) REFERENCES books (id) ON DELETE CASCADE
);
INSERT INTO "sections" VALUES('tidal-mills',1,1,'Sluice Gates','Sluice Gates',2,0);
INSERT INTO "sections" VALUES('tidal-mills',2,1,'Dressing Stones','Dressing Stones',3,0);
INSERT INTO "sections" VALUES('tidal-mills',3,1,'Gearing','Gearing',4,0);
INSERT INTO "sections" VALUES('skeps',1,1,'Swarms','Swarms',2,0);
INSERT INTO "sections" VALUES('skeps',2,1,'Winter','Winter',3,0);
CREATE TABLE shelf_entries (
	shelf INTEGER NOT NULL, 
	book_id VARCHAR NOT NULL, 
	position INTEGER NOT NULL, 
	PRIMARY KEY (shelf, book_id), 
	FOREIGN KEY(shelf) REFERENCES shelves (number) ON DELETE CASCADE, 
	FOREIGN KEY(book_id) REFERENCES books (id) ON DELETE CASCADE
);
INSERT INTO "shelf_entries" VALUES(1,'tidal-mills',1);
INSERT INTO "shelf_entries" VALUES(1,'skeps',2);
CREATE TABLE shelves (
	number INTEGER NOT NULL, 
	id VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	description VARCHAR NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE (id)
);
INSERT INTO "shelves" VALUES(1,'crafts','Crafts','');
CREATE INDEX ix_books_source ON books (source);
CREATE INDEX ix_books_work ON books (work);
CREATE INDEX ix_offers_state ON offers (state);
CREATE INDEX ix_offers_listing_id ON offers (listing_id);
CREATE INDEX ix_drafts_site ON drafts (site);
CREATE INDEX ix_scoutings_project ON scoutings (project);
CREATE INDEX ix_shelf_entries_book_id ON shelf_entries (book_id);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_listings_catalogue_id ON listings (catalogue_id);
CREATE INDEX ix_listings_work ON listings (work);
COMMIT;

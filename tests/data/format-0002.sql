BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO "alembic_version" VALUES('0002');
CREATE TABLE bookmarks (
	book_id VARCHAR NOT NULL, 
	page INTEGER NOT NULL, 
	block INTEGER NOT NULL, 
	PRIMARY KEY (book_id), 
	FOREIGN KEY(book_id) REFERENCES books (id) ON DELETE CASCADE
);
INSERT INTO "bookmarks" VALUES('tidal-mills',3,1);
CREATE TABLE books (
	id VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	authors JSON NOT NULL, 
	edition VARCHAR, 
	year VARCHAR, 
	language VARCHAR, 
	given JSON NOT NULL, 
	work VARCHAR NOT NULL, 
	source BLOB NOT NULL, 
	earlier_files JSON NOT NULL, 
	is_manual BOOLEAN NOT NULL, 
	stamp VARCHAR, 
	problem VARCHAR, 
	added_at DATETIME NOT NULL, 
	removed_at DATETIME, 
	PRIMARY KEY (id)
);
INSERT INTO "books" VALUES('tidal-mills','Tidal Mills','["Ada Marsh"]',NULL,NULL,'en','["title"]','tidalmill',X'2F7372762F6D696C6C732E706466','[]',0,NULL,NULL,'2027-01-02 14:44:58.954718',NULL);
INSERT INTO "books" VALUES('skeps','Skeps','["Ada Marsh"]',NULL,NULL,'en','[]','skep',X'2F7372762F622E706466','[]',0,NULL,NULL,'2027-01-02 14:45:03.355665',NULL);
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
INSERT INTO "catalogues" VALUES('corner-shop','Corner Shop','file','/srv/shop.xml',NULL,NULL,'[]',NULL,1,NULL,'2027-01-02 14:44:57.348896',45687639272605402);
CREATE TABLE demands (
	gap_id INTEGER NOT NULL, 
	project VARCHAR NOT NULL, 
	reports INTEGER NOT NULL, 
	PRIMARY KEY (gap_id, project), 
	FOREIGN KEY(gap_id) REFERENCES gaps (id) ON DELETE CASCADE
);
INSERT INTO "demands" VALUES(1,'/srv/shop',1);
CREATE TABLE discards (
	file VARCHAR NOT NULL, 
	PRIMARY KEY (file)
);
CREATE TABLE drafts (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	site VARCHAR NOT NULL, 
	shelf INTEGER, 
	book_id VARCHAR, 
	path BLOB, 
	digest VARCHAR NOT NULL, 
	file VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	authors JSON NOT NULL, 
	summary VARCHAR NOT NULL, 
	is_approved BOOLEAN NOT NULL, 
	position INTEGER NOT NULL, 
	edition VARCHAR, 
	year VARCHAR, 
	FOREIGN KEY(site) REFERENCES sites (path), 
	FOREIGN KEY(shelf) REFERENCES shelves (number) ON DELETE SET NULL
);
INSERT INTO "drafts" VALUES(1,'/srv/site',1,'tidal-mills',NULL,'b748efb5c154c54c9503b65276a0b200cdee546c8b18015a948102f80757c5c2','books/tidal-mills-b748efb5c154.pdf','Tidal Mills','["Ada Marsh"]','Sluice Gates; Dressing Stones; Gearing',0,0,NULL,NULL);
INSERT INTO "drafts" VALUES(2,'/srv/site',1,'skeps',NULL,'cf7376e65b965b8402b414d96a160d0aa72a39de11fdaa0b11b116858d79de99','books/skeps-cf7376e65b96.pdf','Skeps','["Ada Marsh"]','Swarms; Winter',0,1,NULL,NULL);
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
	topics JSON NOT NULL, 
	title VARCHAR, 
	state VARCHAR(16) NOT NULL, 
	known JSON NOT NULL, 
	covering_books JSON NOT NULL, 
	covering_listings JSON NOT NULL, 
	reported_at DATETIME NOT NULL, 
	reviewed VARCHAR NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE ("key")
);
INSERT INTO "gaps" VALUES(1,'title:alpine cheese','["cheese"]','Alpine Cheese','open','["alpine-cheese"]','[]','[]','2027-01-02 14:45:00.395123','4f05e257');
CREATE TABLE jobs (
	id INTEGER NOT NULL, 
	kind VARCHAR(16) NOT NULL, 
	source BLOB NOT NULL, 
	link VARCHAR, 
	fallbacks JSON NOT NULL, 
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
	file VARCHAR, 
	book_id VARCHAR, 
	found VARCHAR, 
	reason VARCHAR, 
	warnings JSON NOT NULL, 
	is_dismissed BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(offer_id) REFERENCES offers (id)
);
INSERT INTO "jobs" VALUES(1,'listed',X'2F7372762F6D696C6C732E706466','/srv/mills.pdf','[]',NULL,'added','c5a2e88a8537c420','',0.0,'2027-01-02 14:44:57.470829','Tidal Mills','[]',NULL,1,0,1,'[]',NULL,1,NULL,'tidal-mills','Tidal Mills, by Ada Marsh',NULL,'[]',0);
INSERT INTO "jobs" VALUES(2,'listed',X'2F7372762F6D696C6C732E706466','/srv/mills.pdf','[]',NULL,'rejected','fb4bb43cc4c4336f','',0.0,'2027-01-02 14:44:59.040089','Alpine Cheese','[]',NULL,1,0,1,'[]',NULL,2,'b748efb5c154c54c9503b65276a0b200cdee546c8b18015a948102f80757c5c2.pdf',NULL,'Tidal Mills, by Ada Marsh','This is another book. The title page says “Tidal Mills”, without “alpine cheese”.','[]',0);
INSERT INTO "jobs" VALUES(3,'named',X'2F7372762F622E706466',NULL,'[]','1798901100463438124:3100','added','0fc3599988ef6d1c','',0.0,'2027-01-02 14:45:00.464990',NULL,'[]',NULL,0,0,1,'["Crafts"]',NULL,NULL,NULL,'skeps','Skeps, by Ada Marsh',NULL,'[]',0);
INSERT INTO "jobs" VALUES(4,'named',X'2F7372762F6D696C6C732E706466',NULL,'[]','1798901097248931640:3895','duplicate','0fc3599988ef6d1c','',0.0,'2027-01-02 14:45:00.465001',NULL,'[]',NULL,0,0,1,'["Crafts"]',NULL,NULL,NULL,'tidal-mills',NULL,NULL,'[]',0);
CREATE TABLE listed_shelves (
	catalogue_id VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	description VARCHAR NOT NULL, 
	entries JSON NOT NULL, 
	shelf INTEGER, 
	offered JSON NOT NULL, 
	placed JSON NOT NULL, 
	PRIMARY KEY (catalogue_id, "key"), 
	FOREIGN KEY(catalogue_id) REFERENCES catalogues (id) ON DELETE CASCADE, 
	FOREIGN KEY(shelf) REFERENCES shelves (number) ON DELETE SET NULL
);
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
	digest VARCHAR, 
	edition VARCHAR, 
	year VARCHAR, 
	size INTEGER, 
	attribution VARCHAR NOT NULL, 
	listed_at DATETIME NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE (id), 
	FOREIGN KEY(catalogue_id) REFERENCES catalogues (id) ON DELETE CASCADE
);
INSERT INTO "listings" VALUES(40,'tidal-mills','corner-shop','urn:Tidal Mills','Tidal Mills','[]','tidalmill',NULL,'Sluice gates and millstones.','[]','','free',NULL,'["/srv/mills.pdf"]',NULL,NULL,NULL,NULL,NULL,'','2027-01-02 14:44:57.353952');
INSERT INTO "listings" VALUES(41,'keeping-bees','corner-shop','urn:Keeping Bees','Keeping Bees','[]','keepingbee',NULL,'Swarms and hives.','[]','','paid','12.50 EUR','[]','https://shop.example/bees',NULL,NULL,NULL,NULL,'','2027-01-02 14:44:57.353952');
INSERT INTO "listings" VALUES(42,'alpine-cheese','corner-shop','urn:Alpine Cheese','Alpine Cheese','[]','alpinecheese',NULL,'Ripening cheese in caves.','[]','','free',NULL,'["/srv/mills.pdf"]',NULL,NULL,NULL,NULL,NULL,'','2027-01-02 14:44:57.353952');
CREATE TABLE notebook_rows (
	project VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	topic VARCHAR NOT NULL, 
	outcome VARCHAR(16) NOT NULL, 
	books JSON NOT NULL, 
	places JSON NOT NULL, 
	is_tentative BOOLEAN NOT NULL, 
	written_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	PRIMARY KEY (project, "key")
);
INSERT INTO "notebook_rows" VALUES('/srv/shop','sluice gates','sluice gates','hit','["tidal-mills"]','[]',0,'2027-01-02 14:44:58.972587',NULL);
INSERT INTO "notebook_rows" VALUES('/srv/shop','cheese','cheese','miss','[]','[]',0,'2027-01-02 14:45:00.392582','2027-02-01 14:45:00.392602');
INSERT INTO "notebook_rows" VALUES('/srv/shop','bees','bees','offered','["keeping-bees"]','[]',0,'2027-01-02 14:45:00.450659',NULL);
CREATE TABLE notes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	book_id VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	quote VARCHAR NOT NULL, 
	"before" VARCHAR NOT NULL, 
	"after" VARCHAR NOT NULL, 
	passage JSON, 
	written_at DATETIME NOT NULL, 
	FOREIGN KEY(book_id) REFERENCES books (id) ON DELETE CASCADE
);
INSERT INTO "notes" VALUES(1,'tidal-mills','Ours is carbide.','steel bill','ntedbeforethelidgoesondressingstonesamillstoneisdressedwitha','itsfurrowscarrythemealouttotherimthebenchissweptbeforeworkst','[[3,1],[3,1]]','2027-01-02 14:45:03.525378');
CREATE TABLE offers (
	id INTEGER NOT NULL, 
	listing_id VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	authors JSON NOT NULL, 
	price VARCHAR, 
	seller_page VARCHAR, 
	seller_link VARCHAR, 
	project VARCHAR, 
	topic VARCHAR NOT NULL, 
	reason VARCHAR NOT NULL, 
	state VARCHAR(16) NOT NULL, 
	note VARCHAR NOT NULL, 
	book_id VARCHAR, 
	changed_at DATETIME NOT NULL, 
	catalogue VARCHAR NOT NULL, 
	summary VARCHAR NOT NULL, 
	licence VARCHAR NOT NULL, 
	attribution VARCHAR NOT NULL, 
	edition VARCHAR, 
	year VARCHAR, 
	size INTEGER, 
	replaces VARCHAR, 
	PRIMARY KEY (id)
);
INSERT INTO "offers" VALUES(1,'tidal-mills','Tidal Mills','[]',NULL,NULL,NULL,'/srv/shop','sluice gates','It fits.','fulfilled','','tidal-mills','2027-01-02 14:44:58.972604','corner-shop','Sluice gates and millstones.','','',NULL,NULL,NULL,NULL);
INSERT INTO "offers" VALUES(2,'alpine-cheese','Alpine Cheese','[]',NULL,NULL,NULL,'/srv/shop','cheese','It fits.','failed','This is another book. The title page says “Tidal Mills”, without “alpine cheese”.',NULL,'2027-01-02 14:45:00.391661','corner-shop','Ripening cheese in caves.','','',NULL,NULL,NULL,NULL);
INSERT INTO "offers" VALUES(3,'keeping-bees','Keeping Bees','[]','12.50 EUR','https://shop.example/bees','https://shop.example/bees','/srv/shop','bees','It fits.','pending','',NULL,'2027-01-02 14:45:00.448524','corner-shop','Swarms and hives.','','',NULL,NULL,NULL,NULL);
CREATE TABLE pages (
	revision INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	label VARCHAR, 
	role VARCHAR(16) NOT NULL, 
	source VARCHAR(16) NOT NULL, 
	first_section INTEGER NOT NULL, 
	last_section INTEGER NOT NULL, 
	blocks BLOB NOT NULL, 
	PRIMARY KEY (revision, number), 
	FOREIGN KEY(revision) REFERENCES texts (revision) ON DELETE CASCADE
);
INSERT INTO "pages" VALUES(43652590130538426,1,NULL,'body','text',0,0,X'78018B8E56CA484D4CC9CC4B57D2510AC94C49CC51F0CDCCC92956D231D451528AD54196764C4954F04D2C2ACE804AC6020049C01227');
INSERT INTO "pages" VALUES(43652590130538426,2,'1','body','text',0,1,X'7801758E410EC2300C04BF62E51C2178050F805BD58349DCC4222451EC52F5F7A4941EB9AD5633DA1D0613093DE760ACB9A5991DC11595C4D88B3566B483A9D83034ACB113F748F0E294A841431612D0DEC8EE85EE012A440E11943D59C0ECBF442D3D4C5D147850E45FEB70165A703D197BFE33F6A0EC22B0802C54B5CB5369044B694F10C5A6B26FD09BDA0AFDA96EAC2B7356F207BD5D4CEC2194FEB7E4636DFC0004C95560');
INSERT INTO "pages" VALUES(43652590130538426,3,'2','body','text',1,2,X'78016D8EB16EC3300C447FE5A059089A4F08D0A573BA1919148BB184C8A241D231FAF7A58A76EBC603DEF1DD34854229D7BE8418DE8554FDC4D5B89386788E21DCE214B6246991B415872E586B6B3A0854451E1DCA38AA1524A81135DC9D38E1C3148F5D840FC59C44BE6085B0526AE0DD60FC93A5AEA710DFFE317D3A7DA73E97E1D18336F3F860211C2C4F5725318D483D835EE4EF7DA60D76E6BD9B6FFAA587B5D58C8549C1FDCF76FB065C7B55B1');
INSERT INTO "pages" VALUES(43652590130538426,4,'3','body','text',2,3,X'7801758E410EC2300C04BF62E51C2178051FE056F5E0366E1211E2C87189F83D2E528FDC56DED17AA6C925C2906B74DEDD09E5976EDEB9D94FAEA160146CC9CA472268596124A20241F29B3AA81D0796C283C45BC59D60E5D801C5C2AEB009BF005B2BC631878BF3D73FDB0BD53541EED00735858536B68DC1F284AE28DA3D600D406F920F98981EECCA7B550A277DE8941C20B2B9713DBFCD5FFAC94DDC');
INSERT INTO "pages" VALUES(20790992856234229,1,NULL,'body','text',0,0,X'78018B8E56CA484D4CC9CC4B57D2510ACE4E2D2856D231D451528AD54196704C4954F04D2C2ACE804AC60200D3F1101E');
INSERT INTO "pages" VALUES(20790992856234229,2,'1','body','text',0,1,X'78016D8E310E83300C45AF62658E507B84AA476837C460C025116912D92E88DBD791CAD6C9B2FCFCFEEF7B1708E79817E7DD63477E8BF357EFDCE07B57917161ACC16E37907685297D4489054A068491314F01F6101341540199CAC7462A658557614326DCA21E1DDC518DD4403F516CFFB252ED9CBFFC097C1A3952B347D3EE54D5565312EC8557104556F1807906DA880FB0B6DA586B9095E6936E8929CEB0146AA5CFB4E10B54FF5487');
INSERT INTO "pages" VALUES(20790992856234229,3,'2','body','text',1,2,X'78016D8E410EC2300C04BFB2F23942F0095E80C4A1EAC1346E130176E5A4ADF83D01D41B47AF473BDB75948463D689025DB356710AA740D4878E66769E9CE7D47E679188D134B25664C5F66503585B9C2B184F5B8A605AD8236C15474D829457816875D6410E148E7FAA2F8DBB890E09B9A06C32D7768EE682CDFC8E52D96BF999A4F5BED076B50D05832D6D70DCE98FEF9123269302D3DDD6BF012C404CDF');
CREATE TABLE scoutings (
	id INTEGER NOT NULL, 
	project VARCHAR NOT NULL, 
	topic VARCHAR NOT NULL, 
	shown JSON NOT NULL, 
	at DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "scoutings" VALUES(1,'/srv/shop','millstones','[]','2027-01-02 14:44:57.432865');
CREATE TABLE sections (
	revision INTEGER NOT NULL, 
	place INTEGER NOT NULL, 
	name VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	level INTEGER NOT NULL, 
	page INTEGER NOT NULL, 
	block INTEGER NOT NULL, 
	number VARCHAR NOT NULL, 
	is_definition BOOLEAN NOT NULL, 
	address VARCHAR NOT NULL, 
	PRIMARY KEY (revision, place), 
	FOREIGN KEY(revision) REFERENCES texts (revision) ON DELETE CASCADE
);
INSERT INTO "sections" VALUES(43652590130538426,1,'Sluice Gates','Sluice Gates',1,2,0,'',0,'');
INSERT INTO "sections" VALUES(43652590130538426,2,'Dressing Stones','Dressing Stones',1,3,0,'',0,'');
INSERT INTO "sections" VALUES(43652590130538426,3,'Gearing','Gearing',1,4,0,'',0,'');
INSERT INTO "sections" VALUES(20790992856234229,1,'Swarms','Swarms',1,2,0,'',0,'');
INSERT INTO "sections" VALUES(20790992856234229,2,'Winter','Winter',1,3,0,'',0,'');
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
	position INTEGER NOT NULL, 
	PRIMARY KEY (number), 
	UNIQUE (id)
);
INSERT INTO "shelves" VALUES(1,'crafts','Crafts','',0);
CREATE TABLE site_shelves (
	site VARCHAR NOT NULL, 
	shelf INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	description VARCHAR NOT NULL, 
	PRIMARY KEY (site, shelf), 
	FOREIGN KEY(site) REFERENCES sites (path), 
	FOREIGN KEY(shelf) REFERENCES shelves (number) ON DELETE CASCADE
);
INSERT INTO "site_shelves" VALUES('/srv/site',1,'urn:uuid:e6ccec39-74a1-4625-9863-a1046a1ab631','Crafts','');
CREATE TABLE sites (
	path VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	feed_id VARCHAR NOT NULL, 
	PRIMARY KEY (path)
);
INSERT INTO "sites" VALUES('/srv/site','Crafts','urn:uuid:477ead62-0029-4286-a98d-4f443a225c79');
CREATE TABLE texts (
	revision INTEGER NOT NULL, 
	book_id VARCHAR NOT NULL, 
	file VARCHAR NOT NULL, 
	format VARCHAR NOT NULL, 
	reader INTEGER NOT NULL, 
	reader_tried INTEGER NOT NULL, 
	pages INTEGER NOT NULL, 
	is_ocr BOOLEAN NOT NULL, 
	unread JSON NOT NULL, 
	PRIMARY KEY (revision), 
	UNIQUE (book_id), 
	FOREIGN KEY(book_id) REFERENCES books (id) ON DELETE CASCADE
);
INSERT INTO "texts" VALUES(20790992856234229,'skeps','cf7376e65b965b8402b414d96a160d0aa72a39de11fdaa0b11b116858d79de99.pdf','pdf',1,1,3,0,'[]');
INSERT INTO "texts" VALUES(43652590130538426,'tidal-mills','b748efb5c154c54c9503b65276a0b200cdee546c8b18015a948102f80757c5c2.pdf','pdf',1,1,4,0,'[]');
CREATE TABLE tombstones (
	id VARCHAR NOT NULL, 
	file VARCHAR NOT NULL, 
	source VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
CREATE INDEX ix_books_source ON books (source);
CREATE INDEX ix_books_work ON books (work);
CREATE INDEX ix_tombstones_file ON tombstones (file);
CREATE INDEX ix_tombstones_source ON tombstones (source);
CREATE INDEX ix_offers_listing_id ON offers (listing_id);
CREATE INDEX ix_offers_state ON offers (state);
CREATE INDEX ix_scoutings_project ON scoutings (project);
CREATE INDEX ix_texts_file ON texts (file);
CREATE INDEX ix_notes_book_id ON notes (book_id);
CREATE INDEX ix_listings_catalogue_id ON listings (catalogue_id);
CREATE INDEX ix_listings_digest ON listings (digest);
CREATE INDEX ix_listings_work ON listings (work);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_shelf_entries_book_id ON shelf_entries (book_id);
CREATE INDEX ix_drafts_site ON drafts (site);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('notes',1);
INSERT INTO "sqlite_sequence" VALUES('drafts',2);
COMMIT;

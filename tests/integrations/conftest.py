"""Debian's WordPress on PHP's own web server, in a temporary folder and a database of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
import uuid
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from html import unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest
from sqlalchemy import make_url

WORDPRESS = Path("/usr/share/wordpress")
PLUGIN = Path(__file__).parents[2] / "integrations" / "wordpress"
CONFIG = """<?php
define('DB_HOST', '{db.host}:{db.port}');
define('DB_USER', '{db.username}');
define('DB_PASSWORD', '{db.password}');
define('DB_NAME', '{db.database}');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '{url}');
define('WP_SITEURL', '{url}');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('FS_METHOD', 'direct');
define('WP_DEBUG', true);
define('WP_DEBUG_DISPLAY', false);
define('WP_DEBUG_LOG', __DIR__ . '/debug.log');
function wp_mail() {{}}
$table_prefix = 'wp_';
require ABSPATH . 'wp-settings.php';
"""
THEME = "<?php while (have_posts()) { the_post(); echo '<main>'; the_content(); echo '</main>'; }"
INSTALL = """
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Test', 'administrator', 'administrator@example.org', false, '', 'secret');
foreach (['editor', 'subscriber'] as $role) {
    wp_insert_user(['user_login' => $role, 'user_pass' => 'secret', 'role' => $role]);
}
update_option('permalink_structure', '');
switch_theme('bare');
"""


@dataclass
class Site:
    folder: Path
    url: str
    database: object

    def php(self, code, before=""):
        """Runs code inside WordPress, and gives what it prints."""
        script = f"{before} require 'wp-load.php'; {code}"
        done = subprocess.run(["php", "-r", script], cwd=self.folder, capture_output=True)
        assert done.returncode == 0, done
        return done.stdout.decode()

    def sql(self, statement, *values):
        with self.database.cursor() as cursor:
            cursor.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else cursor.lastrowid

    def point(self, url):
        self.sql(
            "REPLACE wp_options (option_name, option_value) VALUES ('dorobeth_server', %s)", url
        )

    def stored(self):
        rows = self.sql("SELECT option_name, option_value FROM wp_options")
        return {name: value for name, value in rows if "dorobeth" in name}

    def let_pass(self, seconds):
        self.sql(
            "UPDATE wp_options SET option_value = option_value - %s "
            "WHERE option_name REGEXP '^_transient_timeout_dorobeth'",
            seconds,
        )

    def install_plugin(self):
        shutil.copytree(PLUGIN, self.folder / "wp-content/plugins/dorobeth", dirs_exist_ok=True)
        self.php(
            "require ABSPATH . 'wp-admin/includes/admin.php';"
            "activate_plugin('dorobeth/dorobeth.php');"
        )

    @contextmanager
    def browser(self, role=None):
        with httpx.Client(base_url=self.url, trust_env=False, timeout=30) as client:
            if role:
                answer = client.post("/wp-login.php", data={"log": role, "pwd": "secret"})
                assert answer.status_code == 302
            client.settings = "/wp-admin/options-general.php?page=dorobeth"
            yield client


@contextmanager
def serving(command, log):
    """Runs a server that picks its own port, and gives the address that it prints."""
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not (address := re.search(r"(http://127\.0\.0\.1:\d+)\D", log.read_text())):
                assert server.poll() is None, log.read_text()
                time.sleep(0.05)
            yield address[1]
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def database():
    server = os.environ.get("DOROBETH_TEST_MYSQL")
    if not (server and WORDPRESS.is_dir() and shutil.which("php")):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs wordpress, php-cli, php-mysql, php-curl and `source .ci/servers`")
    import pymysql

    url = make_url(server).set(database=f"dorobeth_{uuid.uuid4().hex}")
    login = {"host": url.host, "port": url.port, "user": url.username, "password": url.password}
    with closing(pymysql.connect(**login, autocommit=True)) as connection:
        connection.query(f"CREATE DATABASE {url.database}")
        connection.select_db(url.database)
        yield url, connection
        connection.query(f"DROP DATABASE {url.database}")


@pytest.fixture(scope="module")
def wordpress(database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordpress") / "site"
    unused = shutil.ignore_patterns(".htaccess", "wp-content", "js", "images", "fonts", "ID3")
    shutil.copytree(WORDPRESS, folder, ignore=unused)
    (theme := folder / "wp-content/themes/bare").mkdir(parents=True)
    (theme / "style.css").write_text("/* Theme Name: Bare */")
    (theme / "index.php").write_text(THEME)
    with serving(["php", "-S", "127.0.0.1:0", "-t", folder], folder.parent / "php.log") as url:
        (folder / "wp-config.php").write_text(CONFIG.format(db=database[0], url=url))
        site = Site(folder, url, database[1])
        site.php(INSTALL, before="define('WP_INSTALLING', true);")
        site.install_plugin()
        yield site


@pytest.fixture
def site(wordpress):
    """The site with no setting and no transients. PHP must have no complaint about the plug-in."""
    wordpress.sql("DELETE FROM wp_options WHERE option_name LIKE '%dorobeth%'")
    (log := wordpress.folder / "debug.log").write_text("")
    yield wordpress
    assert not re.findall(
        r".*(?:dorobeth\.php|dorobeth_\w+\(|Fatal|database error).*", log.read_text()
    )


@pytest.fixture(scope="module")
def api(database, tmp_path_factory):
    """The address of a real `dorobeth serve`, which also serves the models pets, ru and ja."""
    folder = tmp_path_factory.mktemp("api")
    (folder / "pets.txt").write_text("we love tea & <b>cats</b>\nthey love [gallery] dogs\n")
    (folder / "ru.txt").write_text("Роза любит хлеб\nОна любит чай\n", "utf-8")
    (folder / "ja.txt").write_text("私は猫が好きです。\n彼は犬が好きだよ。\n", "utf-8")
    command = [
        sys.executable,
        "-m",
        "dorobeth",
        "serve",
        *folder.glob("*.txt"),
        "--lines",
        "--port",
        "0",
    ]
    with serving(command, folder / "serve.log") as url:
        yield url


class Handler(BaseHTTPRequestHandler):
    """Answers with its server's `reply`, or else with a new name each time."""

    def do_GET(self):
        mock = self.server
        mock.asked.append(self.path)
        status, body = mock.reply or (200, {"results": [f"Name{len(mock.asked)}"], "seed": 1})
        if mock.stall == "silent":
            mock.over.wait()
            return
        self.send_response(status)
        self.send_header("Location", f"{mock.url}/moved")
        self.end_headers()
        with suppress(ConnectionError):
            while mock.stall == "dripping" and not mock.over.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mocking():
    """Starts a mock of the API on a loopback address."""

    @contextmanager
    def mocking(host):
        with ThreadingHTTPServer((host, 0), Handler) as mock:
            mock.url = f"http://{host}:{mock.server_port}"
            mock.asked, mock.reply, mock.stall, mock.over = [], None, None, threading.Event()
            threading.Thread(target=mock.serve_forever, args=[0.01]).start()
            try:
                yield mock
            finally:
                mock.over.set()
                mock.shutdown()

    return mocking


@pytest.fixture
def mock(site, mocking):
    with mocking("127.0.0.1") as mock:
        site.point(mock.url)
        yield mock


@pytest.fixture
def admin(site):
    with site.browser("administrator") as browser:
        yield browser


@pytest.fixture
def post(site):
    """Publishes a post, and gives a function that views it as a visitor or in a role."""

    def post(content):
        number = site.sql(
            "INSERT INTO wp_posts (post_content, post_title, post_excerpt, to_ping, pinged, "
            "post_content_filtered, post_date) VALUES (%s, '', '', '', '', '', '2020-01-01')",
            content,
        )

        def view(role=None):
            with site.browser(role) as browser:
                page = browser.get(f"/?p={number}").raise_for_status().text
            return re.fullmatch("<main>(.*)</main>", page, re.S)[1].strip()

        return view

    return post


@pytest.fixture
def texts():
    """Gives what the elements of one kind say in some HTML."""
    return lambda html, tag="li": [
        *map(unescape, re.findall(f"<{tag}\\b[^>]*>([^<]*)</{tag}>", html))
    ]

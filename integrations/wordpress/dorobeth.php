<?php
/**
 * Plugin Name:       Dorobeth
 * Description:       Shows invented names and text from your Dorobeth server, with the shortcodes [dorobeth_names] and [dorobeth_text].
 * Version:           0.1.0
 * Requires at least: 6.1
 * Requires PHP:      7.4
 * License:           MIT
 * Text Domain:       dorobeth
 * Update URI:        false
 *
 * @package Dorobeth
 */

defined( 'ABSPATH' ) || exit;

add_shortcode( 'dorobeth_names', 'dorobeth_shortcode' );
add_shortcode( 'dorobeth_text', 'dorobeth_shortcode' );
add_action( 'admin_init', 'dorobeth_register_setting' );
add_action( 'admin_menu', 'dorobeth_add_page' );
register_activation_hook( __FILE__, fn() => register_uninstall_hook( __FILE__, 'dorobeth_uninstall' ) );

/**
 * Renders either shortcode. Only people who can edit posts see what went wrong.
 *
 * @param array|string $atts    The attributes. All but `layout` and `cache` go to the API, which checks them.
 * @param string|null  $content Unused.
 * @param string       $tag     The shortcode's name.
 */
function dorobeth_shortcode( $atts, $content, $tag ): string {
	static $seen = array();

	$kind    = 'dorobeth_names' === $tag ? 'names' : 'text';
	$options = array();
	foreach ( is_array( $atts ) ? $atts : array() as $name => $value ) {
		// A bare word is a switch: [dorobeth_text paragraphs].
		$options[ strtr( is_int( $name ) ? $value : $name, '-', '_' ) ] = is_int( $name ) ? 'true' : html_entity_decode( $value, ENT_QUOTES | ENT_HTML5, 'UTF-8' );
	}
	$defaults = array(
		'layout' => 'names' === $kind ? 'list' : 'block',
		'cache'  => HOUR_IN_SECONDS,
	);
	$own      = shortcode_atts( $defaults, $options, $tag );
	if ( ! in_array( $own['layout'], array( 'list', 'block', 'inline' ), true ) || ! ctype_digit( (string) $own['cache'] ) ) {
		return dorobeth_notice( __( 'layout must be list, block or inline, and cache a number of seconds.', 'dorobeth' ) );
	}

	// Equal shortcodes are cached apart, by post and by turn, so each has its own results.
	$path           = "/api/$kind?" . dorobeth_query( array_diff_key( $options, $defaults ) );
	$place          = get_the_ID() . " {$own['cache']} $path";
	$seen[ $place ] = ( $seen[ $place ] ?? 0 ) + 1;

	list( $results, $error ) = dorobeth_cached( $path, "{$seen[ $place ]} $place", (int) min( $own['cache'], YEAR_IN_SECONDS ) );

	$paragraphs = filter_var( $options['paragraphs'] ?? false, FILTER_VALIDATE_BOOLEAN );
	return dorobeth_html( $results, $kind, $own['layout'], $paragraphs ) . dorobeth_notice( $error );
}

/**
 * Spells options as the API takes them: avoid="x, y" becomes avoid=x&avoid=y.
 *
 * @param string[] $options Values by name.
 */
function dorobeth_query( array $options ): string {
	$pairs = array();
	foreach ( $options as $name => $value ) {
		$many = in_array( $name, array( 'style', 'contains', 'avoid' ), true );
		foreach ( $many ? array_map( 'trim', explode( ',', $value ) ) : array( $value ) as $each ) {
			$pairs[] = rawurlencode( $name ) . '=' . rawurlencode( $each );
		}
	}
	return implode( '&', $pairs );
}

/**
 * Gives array( results, error message ). While the server is down, the last results stand in.
 *
 * @param string $path    The route and its query.
 * @param string $place   What to cache the answer under.
 * @param int    $seconds How long results stay fresh.
 */
function dorobeth_cached( string $path, string $place, int $seconds ): array {
	$server = get_option( 'dorobeth_server', '' );
	if ( ! $server ) {
		return array( array(), __( 'enter the server’s address under Settings → Dorobeth.', 'dorobeth' ) );
	}
	$key    = 'dorobeth_' . md5( "$server $place" );
	$down   = 'dorobeth_down_' . md5( $server );
	$answer = get_transient( $key );
	if ( $answer ) {
		return $answer;
	}

	$error = get_transient( $down );
	if ( ! $error ) {
		$results = dorobeth_request( $server . $path );
		if ( ! is_wp_error( $results ) ) {
			if ( $seconds ) { // To WordPress, 0 means for ever.
				set_transient( $key, array( $results, '' ), $seconds );
			}
			set_transient( "{$key}_last", $results, $seconds + WEEK_IN_SECONDS );
			return array( $results, '' );
		}
		$error = $results->get_error_message();
		if ( 'dorobeth_refused' === $results->get_error_code() ) {
			delete_transient( "{$key}_last" );
		} else {
			set_transient( $down, $error, MINUTE_IN_SECONDS );
		}
	}

	$last   = get_transient( "{$key}_last" );
	$answer = array( $last ? $last : array(), $error );
	if ( isset( $results ) ) { // The one that failed waits longer, so a heavy request cannot starve the rest.
		set_transient( $key, $answer, 2 * MINUTE_IN_SECONDS );
	}
	return $answer;
}

/**
 * Calls the API. wp_safe_remote_get() would refuse loopback, where the server usually is.
 *
 * @param string $url The whole address.
 * @return string[]|WP_Error The code is dorobeth_refused if the server is up, is not busy, and turned the request down.
 */
function dorobeth_request( string $url ) {
	$response = wp_remote_get(
		$url,
		array(
			'timeout'             => apply_filters( 'dorobeth_timeout', 2 ),
			'redirection'         => 0,
			'limit_response_size' => 2 * MB_IN_BYTES,
		)
	);
	if ( is_wp_error( $response ) ) {
		/* translators: %s: the cause. */
		return new WP_Error( 'dorobeth_down', sprintf( __( 'the server did not answer (%s). Check that dorobeth serve is running.', 'dorobeth' ), $response->get_error_message() ) );
	}

	$status  = (int) wp_remote_retrieve_response_code( $response );
	$body    = json_decode( wp_remote_retrieve_body( $response ), true );
	$results = $body['results'] ?? null;
	if ( 200 === $status && is_array( $results ) && array_filter( $results, 'is_string' ) === $results ) {
		return $results;
	}
	if ( is_string( $body['error'] ?? null ) && $body['error'] ) {
		return new WP_Error( $status < 500 && 429 !== $status ? 'dorobeth_refused' : 'dorobeth_down', $body['error'] );
	}
	/* translators: %d: an HTTP status. */
	return new WP_Error( 'dorobeth_down', sprintf( __( 'the answer (HTTP %d) is not Dorobeth’s, or is over 2 MB. Check the server and its address.', 'dorobeth' ), $status ) );
}

/**
 * Lays results out.
 *
 * @param string[] $results    Plain text.
 * @param string   $kind       names or text.
 * @param string   $layout     list, block or inline.
 * @param bool     $paragraphs Whether each result is a paragraph.
 */
function dorobeth_html( array $results, string $kind, string $layout, bool $paragraphs ): string {
	$items = array_map( 'dorobeth_escape', $results );
	$gap   = preg_match( '/[。！？」』]$/u', $results[0] ?? '' ) ? '' : ' '; // Chinese and Japanese have none.
	$glue  = 'names' === $kind ? ', ' : $gap;
	if ( ! $items || 'inline' === $layout ) {
		return implode( $glue, $items );
	}
	if ( 'list' === $layout ) {
		return "<ul class=\"dorobeth-$kind\"><li>" . implode( '</li><li>', $items ) . '</li></ul>';
	}
	$open = "<p class=\"dorobeth-$kind\">";
	return $open . implode( $paragraphs ? "</p>$open" : $glue, $items ) . '</p>';
}

/**
 * Shows a message to people who can edit posts, and nothing to visitors.
 *
 * @param string $message Plain text, or empty.
 */
function dorobeth_notice( string $message ): string {
	return $message && current_user_can( 'edit_posts' ) ? ' <code class="dorobeth-error">Dorobeth: ' . dorobeth_escape( $message ) . '</code>' : '';
}

/**
 * Keeps text as text. esc_html() alone lets entities through, and later filters look for shortcodes and URLs to embed.
 *
 * @param string $text Plain text.
 */
function dorobeth_escape( string $text ): string {
	return str_replace( array( '[', ']', '://' ), array( '&#091;', '&#093;', '&#058;//' ), esc_html( str_replace( '&', '&amp;', $text ) ) );
}

/** Registers the one setting. WordPress's options.php checks the nonce and manage_options when it is saved. */
function dorobeth_register_setting(): void {
	register_setting( 'dorobeth', 'dorobeth_server', array( 'sanitize_callback' => 'dorobeth_sanitize_server' ) );
}

/**
 * Tidies an address, or keeps the old one and says why.
 *
 * @param mixed $value What was typed.
 */
function dorobeth_sanitize_server( $value ): string {
	if ( is_string( $value ) ) {
		$value = trim( $value );
		$url   = untrailingslashit( false === strpos( $value, '://' ) ? "http://$value" : $value );
		if ( '' === $value || ( preg_match( '~^https?://[^\s<>"?#@]+$~i', $url ) && wp_parse_url( $url, PHP_URL_HOST ) ) ) {
			return $value ? esc_url_raw( $url ) : '';
		}
	}
	add_settings_error( 'dorobeth_server', 'dorobeth_server', esc_html__( 'Not saved. Enter an http or https address with no log-in, ? or #, such as http://127.0.0.1:8000.', 'dorobeth' ) );
	return get_option( 'dorobeth_server', '' );
}

/** Adds Settings → Dorobeth. */
function dorobeth_add_page(): void {
	add_options_page( 'Dorobeth', 'Dorobeth', 'manage_options', 'dorobeth', 'dorobeth_settings_page' );
}

/** Prints the form, and tries the server. */
function dorobeth_settings_page(): void {
	$server = get_option( 'dorobeth_server', '' );
	$names  = $server ? dorobeth_request( "$server/api/names?n=3" ) : null;
	?>
	<div class="wrap">
		<h1>Dorobeth</h1>
		<?php if ( is_wp_error( $names ) ) : ?>
			<div class="notice notice-error"><p><?php echo esc_html( __( 'Not connected:', 'dorobeth' ) . ' ' . $names->get_error_message() ); ?></p></div>
		<?php elseif ( $names ) : ?>
			<div class="notice notice-success"><p><?php echo esc_html( __( 'Connected. Just invented:', 'dorobeth' ) . ' ' . implode( ', ', $names ) ); ?></p></div>
		<?php endif; ?>
		<form action="options.php" method="post">
			<?php settings_fields( 'dorobeth' ); ?>
			<table class="form-table" role="presentation"><tr>
				<th scope="row"><label for="dorobeth_server"><?php esc_html_e( 'Server address', 'dorobeth' ); ?></label></th>
				<td>
					<input id="dorobeth_server" name="dorobeth_server" type="text" inputmode="url" class="regular-text code" placeholder="http://127.0.0.1:8000" value="<?php echo esc_attr( $server ); ?>">
					<p class="description"><?php esc_html_e( 'The address that dorobeth serve prints. Then put [dorobeth_names n=5] or [dorobeth_text n=3] in a post.', 'dorobeth' ); ?></p>
				</td>
			</tr></table>
			<?php submit_button(); ?>
		</form>
	</div>
	<?php
}

/** Removes the setting and the transients, on every site of a network. Those in an object cache expire by themselves. */
function dorobeth_uninstall(): void {
	global $wpdb;

	foreach ( is_multisite() ? get_sites( 'fields=ids&number=0' ) : array( null ) as $site ) {
		$table = $wpdb->get_blog_prefix( $site ) . 'options';
		// phpcs:ignore WordPress.DB -- WordPress has no function that deletes transients by prefix.
		$wpdb->query( "DELETE FROM $table WHERE option_name REGEXP '^_transient_(timeout_)?dorobeth_'" );
		$site ? delete_blog_option( $site, 'dorobeth_server' ) : delete_option( 'dorobeth_server' );
	}
}

//! The address at which a caller has reached this server, for commands that can be pasted.

use axum::http::HeaderMap;

/// Stands in for the host of a request that names none that a command could hold.
const UNKNOWN_HOST: &str = "HOST:PORT";

/// The scheme and the host that a request was sent to. The caller could lie in these headers, but
/// only the caller is shown the result.
pub fn server_url(headers: &HeaderMap) -> String {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let host = header("host").filter(|host| is_plain_host(host)).unwrap_or(UNKNOWN_HOST);
    let secure_url = format!("https://{host}");
    let has_proxy_with_tls =
        header("x-forwarded-proto").is_some_and(|schemes| schemes.starts_with("https"));
    // Not every proxy says which scheme it has served, but a browser names the page it was on.
    let comes_from_secure_page =
        header("referer").is_some_and(|page| page.starts_with(&format!("{secure_url}/")));
    if has_proxy_with_tls || comes_from_secure_page { secure_url } else { format!("http://{host}") }
}

fn is_plain_host(host: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b".-_:[]".contains(&byte);
    !host.is_empty() && host.bytes().all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn url_for(headers: &[(&'static str, &str)]) -> String {
        let parsed =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        server_url(&HeaderMap::from_iter(parsed))
    }

    #[test]
    fn the_scheme_is_https_if_the_proxy_or_the_browser_says_so() {
        let host = ("host", "example.org");
        assert_eq!(url_for(&[host]), "http://example.org");
        assert_eq!(url_for(&[host, ("x-forwarded-proto", "https")]), "https://example.org");
        assert_eq!(url_for(&[host, ("referer", "https://example.org/a")]), "https://example.org");
        assert_eq!(url_for(&[host, ("referer", "https://example.org.net/")]), "http://example.org");
    }

    #[test]
    fn a_host_that_a_shell_would_run_is_left_out() {
        assert_eq!(url_for(&[("host", "[::1]:8080")]), "http://[::1]:8080");
        assert_eq!(url_for(&[("host", "a;reboot")]), "http://HOST:PORT");
    }
}

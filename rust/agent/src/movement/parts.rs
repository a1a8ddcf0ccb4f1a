//! The connected parts of a map.

/// A number for each of `count` nodes, which differs between two only if no path joins them either
/// way. `links` visits the nodes that one leads to.
pub(super) fn connected_parts(count: usize, links: impl Fn(u32, &mut dyn FnMut(u32))) -> Vec<u32> {
    fn root(parts: &mut [u32], mut node: u32) -> u32 {
        while parts[node as usize] != node {
            parts[node as usize] = parts[parts[node as usize] as usize];
            node = parts[node as usize];
        }
        node
    }
    let nodes = 0..count as u32;
    let mut parts: Vec<_> = nodes.clone().collect();
    for node in nodes.clone() {
        links(node, &mut |next| {
            let (a, b) = (root(&mut parts, node), root(&mut parts, next));
            parts[a.max(b) as usize] = a.min(b);
        });
    }
    nodes.map(|node| root(&mut parts, node)).collect()
}

"""Every algorithm's id, name and module, in the order that the window lists them."""

FAMILIES = {
    "Linear and Bayes": {
        "linear-regression": ("Linear regression", "linear.regression_explain"),
        "logistic-regression": ("Logistic regression", "linear.logistic_explain"),
        "naive-bayes": ("Naive Bayes", "bayes.naive_explain"),
        "discriminant-analysis": ("Discriminant analysis", "bayes.discriminant_explain"),
    },
    "Margins and neighbours": {
        "svm": ("Support vector machine", "kernel.svm_explain"),
        "knn": ("k-nearest neighbours", "neighbours.knn_explain"),
        "hnsw": ("HNSW search", "neighbours.hnsw_explain"),
    },
    "Trees and ensembles": {
        "decision-tree": ("Decision tree", "trees.decision_tree_explain"),
        "random-forest": ("Random forest", "trees.forest_explain"),
        "adaboost": ("AdaBoost", "trees.adaboost_explain"),
        "gradient-boosting": ("Gradient boosting", "trees.boosting_explain"),
        "isolation-forest": ("Isolation forest", "trees.isolation_explain"),
    },
    "Networks and descent": {
        "neural-network": ("Neural network", "networks.network_explain"),
        "optimizers": ("Optimizer race", "descent.race_explain"),
        "autoencoder": ("Autoencoder", "networks.autoencoder_explain"),
        "gan": ("GAN", "networks.gan_explain"),
    },
    "Clustering": {
        "k-means": ("k-means", "clustering.kmeans_explain"),
        "gaussian-mixture": ("Gaussian mixture", "clustering.mixture_explain"),
        "dbscan": ("DBSCAN", "clustering.dbscan_explain"),
        "hierarchical": ("Hierarchical clustering", "clustering.hierarchical_explain"),
    },
    "Fewer dimensions": {
        "pca": ("PCA", "dimensions.pca_explain"),
        "svd": ("SVD", "dimensions.svd_explain"),
        "t-sne": ("t-SNE", "dimensions.tsne_explain"),
    },
    "Text and ratings": {
        "text-naive-bayes": ("Naive Bayes for text", "text.naive_explain"),
        "lsi": ("Latent semantic indexing", "text.lsi_explain"),
        "topic-lda": ("Topic model (LDA)", "text.lda_explain"),
        "content-recommender": ("Content-based", "recommenders.content_explain"),
        "matrix-factorization": ("Matrix factorization", "recommenders.factors_explain"),
    },
}
CATALOGUE = {id: entry for family in FAMILIES.values() for id, entry in family.items()}
